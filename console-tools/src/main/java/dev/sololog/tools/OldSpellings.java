package dev.sololog.tools;

import java.util.List;

/** Rewrites the flags of earlier Kafka releases to today's, so that each command declares and shows a flag once. */
final class OldSpellings {
    private OldSpellings() {}

    static String[] modernize(String command, List<String> args) {
        String[] modern = args.toArray(new String[0]);
        for (int i = 0; i < modern.length; i++) {
            int equals = modern[i].indexOf('=');
            int end = equals < 0 ? modern[i].length() : equals;
            modern[i] = modernize(command, modern[i].substring(0, end)) + modern[i].substring(end);
        }
        return modern;
    }

    private static String modernize(String command, String flag) {
        return switch (flag) {
            case "--broker-list" -> command.equals("log-dirs") ? flag : "--bootstrap-server";
            case "--producer.config", "--consumer.config" -> "--command-config";
            case "--producer-property", "--producer-props", "--consumer-property" -> "--command-property";
            case "--property" -> command.equals("produce") ? "--reader-property" : "--formatter-property";
            case "--whitelist" -> "--include";
            case "--max-partition-memory-bytes" -> "--batch-size";
            case "--messages" -> "--num-records";
            case "-b" -> command.equals("cluster") ? "--bootstrap-server" : flag;
            case "-c", "--config" -> command.equals("cluster") ? "--command-config" : flag;
            default -> flag;
        };
    }
}
