package io.rocpulse.cli.arguments;

import java.util.List;

/**
 * An option, or with no names, the words that belong to no option.
 *
 * @param label stands for the value in the help
 * @param type {@code String}, {@code Path}, {@code Integer} or an enum; {@code Boolean} for a flag
 */
public record Option<T>(List<String> names, String label, Class<T> type, Form form, String description) {
    /** How it is written. */
    public enum Form {
        FLAG,
        ONCE,
        REPEATED,
        COMMA_SEPARATED,
        OPERANDS,
        /** A program and its arguments, usually after {@code --}. */
        PROGRAM
    }

    public static Option<Boolean> flag(String name, String description) {
        return new Option<>(List.of(name), "", Boolean.class, Form.FLAG, description);
    }

    public static <T> Option<T> once(String name, String label, Class<T> type, String description) {
        return new Option<>(List.of(name), label, type, Form.ONCE, description);
    }

    public static <T> Option<T> repeated(String name, String label, Class<T> type, String description) {
        return new Option<>(List.of(name), label, type, Form.REPEATED, description);
    }

    public static <T> Option<T> commaSeparated(String name, String label, Class<T> type, String description) {
        return new Option<>(List.of(name), label, type, Form.COMMA_SEPARATED, description);
    }

    /** At least one is required. */
    public static <T> Option<T> operands(String label, Class<T> type, String description) {
        return new Option<>(List.of(), label, type, Form.OPERANDS, description);
    }

    public static Option<String> program(String label, String description) {
        return new Option<>(List.of(), label, String.class, Form.PROGRAM, description);
    }

    public Option<T> orShort(String name) {
        return new Option<>(List.of(name, key()), label, type, form, description);
    }

    /** Unique within a command. */
    String key() {
        return names.isEmpty() ? label : names.get(names.size() - 1);
    }
}
