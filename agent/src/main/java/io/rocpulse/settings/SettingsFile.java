package io.rocpulse.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Reads the operator's file: HOCON or JSON, whatever its name, as any editor saved it. */
final class SettingsFile {
    private static final String ROOT = "rocpulse";
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_INCLUDE_DEPTH = 8;

    private SettingsFile() {}

    /** What stands inside {@code rocpulse { }}, with substitutions such as {@code ${?NODE_NAME}} resolved. */
    static Config read(Path file) {
        Config whole;
        try {
            whole = parse(file, 0).resolve();
        } catch (ConfigException e) {
            throw new SettingsException(explain(file, e));
        }
        for (Map.Entry<String, ConfigValue> entry : whole.root().entrySet()) {
            String place = Section.describe(entry.getValue().origin());
            if (!entry.getKey().equals(ROOT)) {
                throw new SettingsException(
                        place + ": unknown key " + entry.getKey() + "; every setting belongs inside rocpulse { }");
            }
            if (!(entry.getValue() instanceof ConfigObject)) {
                throw new SettingsException(place + ": rocpulse must be a block in braces");
            }
        }
        return whole.hasPath(ROOT) ? whole.getConfig(ROOT) : ConfigFactory.empty();
    }

    private static Config parse(Path file, int depth) {
        if (depth > MAX_INCLUDE_DEPTH) {
            throw new SettingsException(file + ": includes are nested more than " + MAX_INCLUDE_DEPTH + " deep");
        }
        return ConfigFactory.parseString(
                decode(bytesOf(file)).replace("\r\n", "\n").replace('\r', '\n'),
                ConfigParseOptions.defaults()
                        .setSyntax(ConfigSyntax.CONF)
                        .setOriginDescription(file.toString())
                        .setIncluder(new Neighbours(file, depth)));
    }

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingsException(file + ": a settings file may hold 1 MiB at most");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new SettingsException(file + ": no such settings file");
        } catch (AccessDeniedException e) {
            throw new SettingsException(file + ": this user may not read the settings file");
        } catch (IOException e) {
            throw new SettingsException(file + ": cannot read the settings file: " + e.getMessage());
        }
    }

    /** The parser itself skips a UTF-8 byte order mark. */
    private static String decode(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        if (mark == 0xFEFF || mark == 0xFFFE) {
            return new String(bytes, UTF_16);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, ISO_8859_1);
        }
    }

    private static String explain(Path file, ConfigException fault) {
        String message = String.valueOf(fault.getMessage());
        if (fault.origin() == null) {
            return file + ": " + message;
        }
        String cause = message.substring(fault.origin().description().length() + ": ".length());
        if (cause.contains("got ':'") || cause.contains("token: ':'")) {
            cause = "a value that holds a colon, such as an address or a URL, needs double quotes";
        }
        return Section.describe(fault.origin()) + ": " + cause;
    }

    /** Resolves {@code include "other.conf"} against the including file, and requires that it exists. */
    private record Neighbours(Path file, int depth) implements ConfigIncluder {
        @Override
        public ConfigIncluder withFallback(ConfigIncluder fallback) {
            return this;
        }

        @Override
        public ConfigObject include(ConfigIncludeContext context, String name) {
            return parse(file.resolveSibling(name), depth + 1).root();
        }
    }
}
