package io.rocpulse.cli.arguments;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command line that was understood.
 *
 * @param values of the options that were given, by key, each of its option's type
 */
public record Arguments(String command, Map<String, List<Object>> values) {
    public boolean has(Option<?> option) {
        return values.containsKey(option.key());
    }

    public <T> Optional<T> get(Option<T> option) {
        return has(option) ? Optional.of(all(option).get(0)) : Optional.empty();
    }

    public <T> List<T> all(Option<T> option) {
        List<T> all = new ArrayList<>();
        for (Object value : values.getOrDefault(option.key(), List.of())) {
            all.add(option.type().cast(value));
        }
        return all;
    }
}
