package dev.sololog.system.bench.report;

/** What a figure cost the broker, and the load generator beside it. */
public record Cost(String unitOfWork, double cpuMicrosPerUnit, double loadCpuMicrosPerUnit, double residentMb) {}
