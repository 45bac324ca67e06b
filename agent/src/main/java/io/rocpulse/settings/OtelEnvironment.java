package io.rocpulse.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;

/** OpenTelemetry's standard variables, as a layer of settings. */
final class OtelEnvironment {
    private OtelEnvironment() {}

    static Config layer(Map<String, String> variables) {
        return ConfigFactory.empty();
    }
}
