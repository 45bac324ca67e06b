package io.rocpulse.http;

/** A header that lists weighted choices, such as {@code gzip;q=0.8, *;q=0}. */
public record Preferences(String header) {
    /**
     * The client's weight, from 0 (refused or not mentioned) to 1.
     *
     * @param names of one choice, most specific first; the first that the header mentions decides
     */
    public double weightOf(String... names) {
        for (String name : names) {
            double best = -1;
            for (String choice : header.split(",", -1)) {
                String[] parts = choice.split(";", -1);
                if (parts[0].strip().equalsIgnoreCase(name)) {
                    best = Math.max(best, weightIn(parts));
                }
            }
            if (best >= 0) {
                return best;
            }
        }
        return 0;
    }

    private static double weightIn(String[] parts) {
        for (int i = 1; i < parts.length; i++) {
            String parameter = parts[i].strip();
            if (parameter.regionMatches(true, 0, "q=", 0, 2)) {
                try {
                    double weight = Double.parseDouble(parameter.substring(2));
                    return weight >= 0 && weight <= 1 ? weight : 0;
                } catch (NumberFormatException e) {
                    return 0;
                }
            }
        }
        return 1;
    }
}
