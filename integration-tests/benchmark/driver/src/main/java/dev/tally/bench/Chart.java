package dev.tally.bench;

import java.util.Map;

/** Groups of horizontal bars, each group on its own scale from zero, as SVG. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int LEFT = 200;
  private static final int LONGEST = 430;
  private static final int LINE = 22;

  private final StringBuilder shapes = new StringBuilder();
  private int bottom;

  boolean isEmpty() {
    return shapes.isEmpty();
  }

  /** A bar is a median, and the line through it is the range. The first bar stands out. */
  void add(String title, Map<?, Repeats> bars) {
    double unit =
        LONGEST / Math.max(1, bars.values().stream().mapToDouble(Repeats::max).max().orElse(0));
    bottom += LINE + 10;
    shapes.append(
        "<text x='12' y='%d' font-weight='bold'>%s</text>\n".formatted(bottom, escaped(title)));
    String colour = "#0b6bcb";
    for (Map.Entry<?, Repeats> bar : bars.entrySet()) {
      Repeats sample = bar.getValue();
      bottom += LINE;
      shapes.append(
          "<text x='%d' y='%d' text-anchor='end'>%s</text>\n"
              .formatted(LEFT - 8, bottom, escaped(bar.getKey())));
      shapes.append(
          "<rect x='%d' y='%d' width='%.1f' height='16' fill='%s'/>\n"
              .formatted(LEFT, bottom - 12, unit * sample.median(), colour));
      shapes.append(
          "<path d='M%.1f %dH%.1f' stroke='#1f2328'/>\n"
              .formatted(LEFT + unit * sample.min(), bottom - 4, LEFT + unit * sample.max()));
      shapes.append(
          "<text x='%.1f' y='%d'>%s</text>\n"
              .formatted(LEFT + unit * sample.max() + 6, bottom, figure(sample.median())));
      colour = "#a8b1bb";
    }
  }

  String svg() {
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' font-family='sans-serif' font-size='13' fill='#1f2328'>
        <title>Tally against the baselines</title>
        <rect width='%1$d' height='%2$d' fill='#fff'/>
        %3$s</svg>
        """
        .formatted(WIDTH, bottom + LINE, shapes);
  }

  private static String figure(double value) {
    return value < 100 ? "%.1f".formatted(value) : "%,.0f".formatted(value);
  }

  private static String escaped(Object text) {
    return text.toString().replace("&", "&amp;").replace("<", "&lt;");
  }
}
