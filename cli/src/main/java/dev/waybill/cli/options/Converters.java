package dev.waybill.cli.options;

import dev.waybill.api.Absent;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.Mode;
import dev.waybill.api.Nearest;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.options.OutputFormat;
import dev.waybill.api.options.Percent;
import dev.waybill.cli.output.ResultFormat;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
public final class Converters {
  private Converters() {}

  /** The value is not shortened, so that a password in it is still found and hidden. */
  private static TypeConversionException notA(String what, String value) {
    return new TypeConversionException("\"%s\" is not %s".formatted(value, what));
  }

  /** Reads an enum's constant in any letter case, and lists them all for the shell's completion. */
  private abstract static class Choice<T extends Enum<T>>
      implements ITypeConverter<T>, Iterable<String> {
    private final T[] choices;
    private final List<String> names = new ArrayList<>();

    Choice(T[] choices) {
      this.choices = choices;
      for (T choice : choices) {
        names.add(choice.name().toLowerCase(Locale.ROOT));
      }
    }

    @Override
    public T convert(String value) {
      int index = names.indexOf(value.toLowerCase(Locale.ROOT));
      if (index < 0) {
        throw notA("one of " + String.join(", ", names) + Nearest.hint(value, names), value);
      }
      return choices[index];
    }

    @Override
    public Iterator<String> iterator() {
      return names.iterator();
    }
  }

  public static final class ToMode extends Choice<Mode> {
    public ToMode() {
      super(Mode.values());
    }
  }

  static final class ToAbsent extends Choice<Absent> {
    ToAbsent() {
      super(Absent.values());
    }
  }

  static final class ToPercent extends Choice<Percent> {
    ToPercent() {
      super(Percent.values());
    }
  }

  static final class ToDeletes extends Choice<Deletes> {
    ToDeletes() {
      super(Deletes.values());
    }
  }

  static final class ToChangedFiles extends Choice<ChangedFiles> {
    ToChangedFiles() {
      super(ChangedFiles.values());
    }
  }

  /** Leaves a count or a percentage as it is written. */
  static final class ToShare implements ITypeConverter<String> {
    @Override
    public String convert(String value) {
      if (!value.matches("[0-9]{1,9}|(100|[0-9]{1,2}(\\.[0-9]+)?)%")) {
        throw notA("a whole number from 0 to 999999999, or a percentage such as 0.5%", value);
      }
      return value;
    }
  }

  public static final class ToDuration implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String value) {
      if (!value.matches("(?i)[1-9][0-9]{0,5}[smh]")) {
        throw notA("a time such as 30s, 5m or 1h", value);
      }
      return new ToAge().convert(value);
    }
  }

  public static final class ToAge implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String value) {
      if (!value.matches("(?i)0|[0-9]{1,6}[smhd]")) {
        throw notA("a time such as 0s, 12h or 30d", value);
      }
      return value.equals("0")
          ? Duration.ZERO
          : Duration.parse((value.matches("(?i).*d") ? "P" : "PT") + value);
    }
  }

  static final class ToBoundary extends Choice<CursorRange.Boundary> {
    ToBoundary() {
      super(CursorRange.Boundary.values());
    }
  }

  static final class ToOutputFormat extends Choice<OutputFormat> {
    ToOutputFormat() {
      super(OutputFormat.values());
    }
  }

  public static final class ToResultFormat extends Choice<ResultFormat> {
    ToResultFormat() {
      super(ResultFormat.values());
    }
  }

  public static final class ToVerify extends Choice<SafetyOptions.Verify> {
    public ToVerify() {
      super(SafetyOptions.Verify.values());
    }
  }

  public static final class ToCount implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String value) {
      if (!value.matches("[0-9]{1,9}")) {
        throw notA("a whole number from 0 to 999999999", value);
      }
      return Integer.valueOf(value);
    }
  }

  /** Each unit is 1,024 of the one before, whether it is written M, MB or MiB. */
  static final class ToBytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String value) {
      Matcher size =
          Pattern.compile("([0-9]{1,6}(?:\\.[0-9]+)?) ?([KMGT])(?:I?B)?")
              .matcher(value.toUpperCase(Locale.ROOT));
      if (!size.matches()) {
        throw notA("a size such as 512MB or 1.5GB", value);
      }
      long unit = 1024L << (10 * "KMGT".indexOf(size.group(2)));
      return new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(unit)).longValue();
    }
  }

  static final class ToDelimiter implements ITypeConverter<String> {
    @Override
    public String convert(String value) {
      return value.equalsIgnoreCase("tab") || value.equals("\\t") ? "\t" : value;
    }
  }

  static final class ToCharset implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String value) {
      try {
        return Charset.forName(value);
      } catch (IllegalArgumentException e) {
        throw notA(
            "an encoding such as UTF-8, UTF-16LE or windows-1252"
                + Nearest.hint(value, Charset.availableCharsets().keySet()),
            value);
      }
    }
  }

  static final class ToZone implements ITypeConverter<ZoneId> {
    @Override
    public ZoneId convert(String value) {
      try {
        return ZoneId.of(value);
      } catch (DateTimeException e) {
        throw notA(
            "a time zone such as UTC, Europe/Paris or +02:00"
                + Nearest.hint(value, new TreeSet<>(ZoneId.getAvailableZoneIds())),
            value);
      }
    }
  }
}
