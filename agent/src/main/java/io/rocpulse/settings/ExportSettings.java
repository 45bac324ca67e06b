package io.rocpulse.settings;

/** Where metrics go. */
public record ExportSettings(String listen) {
    static ExportSettings read(Section root) {
        return new ExportSettings(root.text("http.listen"));
    }
}
