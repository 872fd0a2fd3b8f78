package dev.sololog.system.bench.lab;

import dev.sololog.system.bench.report.Cost;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A stopwatch that also reads a broker's CPU time and memory, and our own CPU time. */
public final class Meter {
    /** What passed between a meter's start and its reading. */
    public record Measurement(long nanos, long cpuNanos, long loadCpuNanos, double residentMb) {
        public double perSecond(double amount) {
            return amount * 1e9 / nanos;
        }

        public Cost per(double units, String unitOfWork) {
            return new Cost(unitOfWork, cpuNanos / 1e3 / units, loadCpuNanos / 1e3 / units, residentMb);
        }

        /** A figure in units a second. */
        public Figure rate(String name, double units, String unitOfWork) {
            String plural = unitOfWork.equals("MB") ? unitOfWork : unitOfWork + "s";
            return Figure.rate(name, perSecond(units), plural + "/s").at(per(units, unitOfWork));
        }
    }

    private final ProcessHandle broker;
    private final long startCpuNanos;
    private final long startLoadCpuNanos;
    private final long startNanos;

    public Meter(long pid) {
        broker = ProcessHandle.of(pid).orElseThrow(() -> new IllegalStateException("The broker has ended"));
        startCpuNanos = cpuNanos(broker);
        startLoadCpuNanos = cpuNanos(ProcessHandle.current());
        startNanos = System.nanoTime();
    }

    public boolean hasRun(Duration time) {
        return System.nanoTime() - startNanos >= time.toNanos();
    }

    /** Leaves the broker alone until the meter has run this long. */
    public Measurement readAfter(Duration time) throws IOException {
        while (!hasRun(time)) {
            LockSupport.parkNanos(startNanos + time.toNanos() - System.nanoTime());
        }
        return read();
    }

    public Measurement read() throws IOException {
        return new Measurement(
                System.nanoTime() - startNanos,
                cpuNanos(broker) - startCpuNanos,
                cpuNanos(ProcessHandle.current()) - startLoadCpuNanos,
                residentMb());
    }

    private static long cpuNanos(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    private double residentMb() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/" + broker.pid() + "/status"))) {
            if (line.startsWith("VmRSS:")) {
                return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
            }
        }
        throw new IllegalStateException("The broker has ended");
    }
}
