package dev.sololog.tools.storage;

import dev.sololog.protocol.ApiException;
import dev.sololog.security.ScramCredential;
import dev.sololog.security.ScramMechanism;
import dev.sololog.tools.cli.ToolException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of {@code --add-scram}. An error never quotes one, as it holds a password. */
final class ScramArguments {
    private static final String FORM = "--add-scram takes 'SCRAM-SHA-256=[name=USER,password=PASSWORD]', or the same"
            + " with SCRAM-SHA-512. It may also have iterations and salt, and saltedpassword in place of password.";
    private static final Pattern ARGUMENT = Pattern.compile("\\s*([\\w-]+)\\s*=\\s*\\[(.*)]\\s*");
    /** A value in quotes may hold commas. */
    private static final Pattern FIELD =
            Pattern.compile("\\G\\s*(name|password|iterations|salt|saltedpassword)=(?:\"([^\"]*)\"|([^,]*))(?:,|$)");

    private ScramArguments() {}

    /** The credentials of each user. */
    static Map<String, List<ScramCredential>> parse(List<String> arguments) {
        Map<String, List<ScramCredential>> users = new LinkedHashMap<>();
        for (String argument : arguments) {
            Matcher parts = ARGUMENT.matcher(argument);
            if (!parts.matches()) {
                throw new ToolException(FORM);
            }
            Map<String, String> fields = fieldsOf(parts.group(2));
            try {
                users.computeIfAbsent(required(fields, "name"), name -> new ArrayList<>())
                        .add(credential(ScramMechanism.named(parts.group(1)), fields));
            } catch (ApiException e) {
                throw new ToolException("--add-scram: " + e.getMessage());
            } catch (IllegalArgumentException e) {
                throw new ToolException("--add-scram: iterations is a number; salt and saltedpassword are Base64.");
            }
        }
        return users;
    }

    private static Map<String, String> fieldsOf(String text) {
        Map<String, String> fields = new HashMap<>();
        Matcher field = FIELD.matcher(text);
        int end = 0;
        while (field.find()) {
            fields.put(field.group(1), field.group(2) != null ? field.group(2) : field.group(3));
            end = field.end();
        }
        if (end < text.length()) {
            throw new ToolException(FORM);
        }
        return fields;
    }

    private static ScramCredential credential(ScramMechanism mechanism, Map<String, String> fields) {
        int iterations = Integer.parseInt(fields.getOrDefault("iterations", "" + ScramCredential.MIN_ITERATIONS));
        if (fields.containsKey("saltedpassword")) {
            return ScramCredential.of(mechanism, iterations, bytes(fields, "salt"), bytes(fields, "saltedpassword"));
        }
        byte[] salt = fields.containsKey("salt") ? bytes(fields, "salt") : ScramCredential.newSalt(new SecureRandom());
        return ScramCredential.ofPassword(mechanism, iterations, salt, required(fields, "password"));
    }

    private static byte[] bytes(Map<String, String> fields, String name) {
        return Base64.getDecoder().decode(required(fields, name));
    }

    private static String required(Map<String, String> fields, String name) {
        String value = fields.getOrDefault(name, "");
        if (value.isEmpty()) {
            throw new ToolException("--add-scram needs a " + name + ". " + FORM);
        }
        return value;
    }
}
