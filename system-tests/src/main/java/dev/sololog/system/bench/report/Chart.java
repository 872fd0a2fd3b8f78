package dev.sololog.system.bench.report;

import java.util.List;
import java.util.Optional;

/** Draws each ratio as a bar from the line where the brokers are equal, on a scale of doublings. */
public final class Chart {
    private static final int WIDTH = 860;
    private static final int LEFT = 380;
    private static final int RIGHT = WIDTH - 70;
    private static final int TOP = 64;
    private static final int STEP = 22;

    private final List<Results.Line> lines;
    private final int lowestPower;
    private final int highestPower;
    private final StringBuilder svg = new StringBuilder();

    private Chart(List<Results.Line> lines) {
        this.lines = lines;
        var powers = lines.stream().mapToDouble(line -> log2(line.ratio())).summaryStatistics();
        lowestPower = (int) Math.min(-1, Math.floor(powers.getMin()));
        highestPower = (int) Math.max(1, Math.ceil(powers.getMax()));
    }

    /** Empty unless both brokers ran. */
    public static Optional<String> of(Results results) {
        List<Results.Line> lines = results.lines().stream()
                .filter(line -> line.isCompared() && Double.isFinite(log2(line.ratio())))
                .toList();
        return lines.isEmpty() ? Optional.empty() : Optional.of(new Chart(lines).draw());
    }

    private String draw() {
        int bottom = TOP + lines.size() * STEP;
        svg.append("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %s %s" role="img" font-family="sans-serif" font-size="13">
                <title>How many times better Sololog is than Kafka</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                """.formatted(WIDTH, bottom + 16));
        text(16, 26, "font-size=\"16\" font-weight=\"bold\"", "How many times better Sololog is than Kafka");
        for (int power = lowestPower; power <= highestPower; power++) {
            svg.append("<path d=\"M%s %sV%s\" stroke=\"%s\"/>\n"
                    .formatted(x(power), TOP - 4, bottom, power == 0 ? "#333" : "#ddd"));
            text(x(power), TOP - 10, "text-anchor=\"middle\" fill=\"#555\"", Numbers.text(Math.pow(2, power)) + "×");
        }
        for (int i = 0; i < lines.size(); i++) {
            Results.Line line = lines.get(i);
            int y = TOP + i * STEP;
            if (i == 0 || !line.row().equals(lines.get(i - 1).row())) {
                text(16, y + 14, "font-weight=\"bold\"", line.row());
            }
            bar(line, y);
        }
        return svg.append("</svg>\n").toString();
    }

    private void bar(Results.Line line, int y) {
        int equal = x(0);
        int end = x(log2(line.ratio()));
        text(LEFT - 16, y + 14, "text-anchor=\"end\"", line.form().name());
        svg.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n"
                .formatted(Math.min(equal, end), y + 2, Math.abs(end - equal), end < equal ? "#c2410c" : "#1d6fb8"));
        text(Math.max(equal, end) + 6, y + 14, "", Numbers.text(line.ratio()) + "×");
    }

    private void text(int x, int y, String attributes, String content) {
        String escaped = content.replace("&", "&amp;").replace("<", "&lt;");
        svg.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n".formatted(x, y, attributes, escaped));
    }

    private int x(double power) {
        return LEFT + (int) Math.round((RIGHT - LEFT) * (power - lowestPower) / (highestPower - lowestPower));
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
