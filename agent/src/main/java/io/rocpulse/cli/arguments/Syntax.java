package io.rocpulse.cli.arguments;

import java.util.List;

/** What one command accepts. */
public record Syntax(String command, String description, List<Option<?>> options) {}
