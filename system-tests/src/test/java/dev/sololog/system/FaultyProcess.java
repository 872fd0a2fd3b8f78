package dev.sololog.system;

import dev.sololog.system.faults.FaultyMain;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The broker in a process with the launcher's memory limits, on a disk and a wall clock that the test controls. */
public final class FaultyProcess extends BrokerProcess {
    /** What the process holds after a full collection. */
    public record Vitals(long heapBytes, long directBytes, long openFiles) {}

    private long diskBytes = Long.MAX_VALUE;
    private int orders;

    /** Not yet started. */
    public FaultyProcess(Path folder, String... assignments) {
        super(folder);
        set(assignments);
    }

    /** Sets the size of the volume, now and for later starts. */
    public void resizeDisk(long bytes) {
        diskBytes = bytes;
        if (isRunning()) {
            order("disk " + bytes);
        }
    }

    public void jumpWallClock(Duration by) {
        order("jump " + by.toMillis());
    }

    public Vitals vitals() {
        String[] numbers = order("vitals 0").split(" ");
        return new Vitals(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), Long.parseLong(numbers[2]));
    }

    private String order(String order) {
        String tag = "order-" + ++orders;
        process().type(tag + " " + order + "\n");
        process().awaitOutput(" done " + tag + ".");
        String output = process().stdout();
        int end = output.indexOf(" done " + tag + ".");
        return output.substring(output.lastIndexOf('\n', end) + 1, end);
    }

    @Override
    public Command tool(String script, String... arguments) {
        return Checkout.script(script, arguments);
    }

    @Override
    Command serverCommand(Map<String, String> settings, List<String> jvmOptions) {
        Command command = Command.java(
                        "-Xmx256m", "-XX:MaxDirectMemorySize=512m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError")
                .with(jvmOptions)
                .with("-cp", System.getProperty("java.class.path"), FaultyMain.class.getName(), "" + diskBytes);
        settings.forEach((key, value) -> command.with(key + "=" + value));
        return command;
    }
}
