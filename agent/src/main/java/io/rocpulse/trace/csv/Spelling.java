package io.rocpulse.trace.csv;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers as spreadsheets rewrite them: grouped, with a decimal comma, or in scientific notation. */
final class Spelling {
    private static final int LONGEST_NUMBER = 64;
    private static final Pattern DECORATION = Pattern.compile("^[=']|[\"'\\s\\u202f\\u2019]");
    private static final Pattern GROUPED =
            Pattern.compile("([1-9]\\d{0,2}([.,])(?:\\d{2,3}\\2)*\\d{3})(?:(?!\\2)[.,](\\d*))?");
    private static final Pattern PLAIN = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

    private Spelling() {}

    /**
     * Empty for anything but a number. A negative scale shows that digits were rounded away.
     *
     * @param decimalMarks of point and comma, those that mean a fraction in {@code 1.234} or {@code 1,234}
     */
    static Optional<BigDecimal> parse(String written, String decimalMarks) {
        if (written.length() > LONGEST_NUMBER) {
            return Optional.empty();
        }
        String text = DECORATION.matcher(written).replaceAll("");
        Matcher grouped = GROUPED.matcher(text);
        if (grouped.matches() && !(isOneGroup(grouped) && decimalMarks.contains(grouped.group(2)))) {
            text = grouped.group(1).replace(grouped.group(2), "") + "."
                    + Objects.requireNonNullElse(grouped.group(3), "");
        } else {
            text = text.replace(',', '.');
        }
        return PLAIN.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }

    /** Whether it could be thousands as well as a fraction. */
    static boolean isAmbiguous(String written) {
        Matcher grouped = GROUPED.matcher(written);
        return written.length() <= LONGEST_NUMBER
                && grouped.matches()
                && isOneGroup(grouped)
                && grouped.group(2).equals(",");
    }

    private static boolean isOneGroup(Matcher grouped) {
        return grouped.group(3) == null && grouped.group(1).length() <= "123,456".length();
    }
}
