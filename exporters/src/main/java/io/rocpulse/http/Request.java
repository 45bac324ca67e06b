package io.rocpulse.http;

/** What a route may know of a request: the {@code Accept} and {@code Accept-Encoding} headers. */
public record Request(Preferences mediaTypes, Preferences encodings) {
    public static Request accepting(String mediaTypes, String encodings) {
        return new Request(new Preferences(mediaTypes), new Preferences(encodings));
    }
}
