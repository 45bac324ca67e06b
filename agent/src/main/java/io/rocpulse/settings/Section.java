package io.rocpulse.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Typed access to one block of the settings. A bad value becomes a {@link SettingsException} that says where it was
 * written. No message repeats a value that is not a number, a unit or a choice, since it may be a secret.
 */
final class Section {
    /** A value that several layers made: {@code merge of a.conf: 3-5,defaults: 1}, in either order. */
    private static final Pattern MERGED =
            Pattern.compile("merge of (?:defaults: [\\d-]+,)?(.*?)(?:: (\\d+)(?:-\\d+)?)?(?:,|$)");

    private final Config root;
    private final String prefix;
    private final Set<String> keysAsked;

    /** @param keysAsked receives every key that is read, so that the rest can be reported as unknown */
    Section(Config root, String prefix, Set<String> keysAsked) {
        this.root = root;
        this.prefix = prefix;
        this.keysAsked = keysAsked;
    }

    Section section(String key) {
        return new Section(root, prefix + key + ".", keysAsked);
    }

    /** The blocks inside a block whose keys the operator chooses, by name. */
    Map<String, Section> namedSections(String key) {
        Map<String, Section> sections = new TreeMap<>();
        if (root.hasPath(prefix + key)) {
            ConfigObject block = convert(key, "a block in braces", root::getObject);
            block.forEach((name, value) -> {
                String path = key + "." + ConfigUtil.joinPath(name);
                if (value.valueType() == ConfigValueType.OBJECT) {
                    sections.put(name, section(path));
                } else if (value.valueType() != ConfigValueType.NULL) {
                    throw invalid(path, "must be a block in braces");
                }
            });
        }
        return sections;
    }

    /** False for a key that is missing, null or empty text. */
    boolean has(String key) {
        keysAsked.add(prefix + key);
        return root.hasPath(prefix + key)
                && !"".equals(root.getValue(prefix + key).unwrapped());
    }

    String text(String key) {
        return read(key, "text", root::getString);
    }

    Optional<String> optionalText(String key) {
        return has(key) ? Optional.of(text(key)) : Optional.empty();
    }

    Optional<Path> optionalPath(String key) {
        try {
            return optionalText(key).map(text -> Path.of(text).toAbsolutePath());
        } catch (InvalidPathException e) {
            throw invalid(key, "is not a path; one with letters outside ASCII needs a locale such as LANG=C.UTF-8");
        }
    }

    boolean flag(String key) {
        return read(key, "true or false", root::getBoolean);
    }

    int integer(String key, int least, int most) {
        double value = number(key, least, most);
        if (value != Math.rint(value)) {
            throw invalid(key, "must be a whole number, not " + text(key));
        }
        return (int) value;
    }

    double number(String key, double least, double most) {
        double value = read(key, "a number", root::getDouble);
        if (!(value >= least && value <= most)) {
            throw outOfRange(key, plain(least), plain(most));
        }
        return value;
    }

    Duration duration(String key, Duration least, Duration most) {
        Duration value = read(key, "a duration such as 500ms, 15s or 2m", root::getDuration);
        // HOCON takes a bare number for milliseconds, and most people mean seconds.
        String typed = text(key).strip();
        if (!value.isZero() && !Character.isLetter(typed.charAt(typed.length() - 1))) {
            throw invalid(key, "needs a unit, such as " + typed + "s or " + typed + "ms");
        }
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw outOfRange(key, plain(least), plain(most));
        }
        return value;
    }

    long bytes(String key, long least, long most) {
        long value = read(key, "a size such as 512KiB or 64MiB", root::getBytes);
        if (value < least || value > most) {
            throw outOfRange(key, least + " bytes", most + " bytes");
        }
        return value;
    }

    /** One of the constants, spelt in lower case with dashes. */
    <E extends Enum<E>> E choice(String key, Class<E> type) {
        return choice(
                key,
                Arrays.stream(type.getEnumConstants())
                        .collect(Collectors.toMap(
                                constant ->
                                        constant.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                                Function.identity())));
    }

    <T> T choice(String key, Map<String, T> choices) {
        T chosen = choices.get(text(key).toLowerCase(Locale.ROOT));
        if (chosen == null) {
            throw invalid(
                    key, "must be one of " + String.join(", ", new TreeMap<>(choices).keySet()) + ", not " + text(key));
        }
        return chosen;
    }

    /** A list, or text as typed on a command line: {@code [a,b]} or {@code a,b}. */
    List<String> texts(String key) {
        if (!has(key)) {
            return List.of();
        }
        if (root.getValue(prefix + key) instanceof ConfigList) {
            return List.copyOf(read(key, "a list of texts", root::getStringList));
        }
        String typed = read(key, "a list", root::getString).strip();
        boolean bracketed = typed.startsWith("[") && typed.endsWith("]");
        if (bracketed && typed.contains("\"")) {
            return List.copyOf(read(
                    key,
                    "a list",
                    path -> ConfigFactory.parseString("list = " + typed).getStringList("list")));
        }
        return commaSeparated(bracketed ? typed.substring(1, typed.length() - 1) : typed);
    }

    /** A block of free keys, in which dots are part of the key; or text as typed: {@code a=1,b=2}. */
    Map<String, String> textsByName(String key) {
        Map<String, String> texts = new TreeMap<>();
        if (!has(key)) {
            return Map.of();
        }
        if (root.getValue(prefix + key) instanceof ConfigObject block) {
            for (Map.Entry<String, ConfigValue> entry : block.toConfig().entrySet()) {
                texts.put(String.join(".", ConfigUtil.splitPath(entry.getKey())), text(key + "." + entry.getKey()));
            }
        } else {
            for (String pair : commaSeparated(text(key))) {
                int equals = pair.indexOf('=');
                if (equals < 1) {
                    throw invalid(key, "must be a block in braces, or name=value pairs separated by commas");
                }
                texts.put(
                        pair.substring(0, equals).strip(),
                        pair.substring(equals + 1).strip());
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    /** @param complaint continues a sentence that begins with the key */
    SettingsException invalid(String key, String complaint) {
        return new SettingsException(placeOf(prefix + key) + prefix + key + " " + complaint);
    }

    /** Such as {@code /etc/rocpulse/rocpulse.conf:12} or {@code --set}. */
    static String describe(ConfigOrigin origin) {
        Matcher merged = MERGED.matcher(origin.description());
        if (merged.lookingAt()) {
            return merged.group(1) + (merged.group(2) == null ? "" : ":" + merged.group(2));
        }
        String name = origin.withLineNumber(-1).description();
        return origin.lineNumber() > 0 ? name + ":" + origin.lineNumber() : name;
    }

    private String placeOf(String path) {
        for (String at = path; !at.isEmpty(); at = at.substring(0, Math.max(at.lastIndexOf('.'), 0))) {
            if (root.hasPath(at)) {
                return describe(root.getValue(at).origin()) + ": ";
            }
        }
        return "";
    }

    private <T> T read(String key, String expected, Function<String, T> getter) {
        keysAsked.add(prefix + key);
        return convert(key, expected, getter);
    }

    private <T> T convert(String key, String expected, Function<String, T> getter) {
        try {
            return getter.apply(prefix + key);
        } catch (ConfigException.Missing e) {
            throw invalid(key, "is missing; it must be " + expected);
        } catch (ConfigException | ArithmeticException | IllegalArgumentException e) {
            throw invalid(key, "must be " + expected);
        }
    }

    private SettingsException outOfRange(String key, String least, String most) {
        return invalid(key, "must be from " + least + " to " + most + ", not " + text(key));
    }

    private static List<String> commaSeparated(String text) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static String plain(double number) {
        return number == Math.rint(number) ? Long.toString((long) number) : Double.toString(number);
    }

    private static String plain(Duration duration) {
        return duration.toMillis() % 1000 != 0
                ? duration.toMillis() + "ms"
                : duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}
