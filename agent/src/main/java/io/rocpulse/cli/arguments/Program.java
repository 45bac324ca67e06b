package io.rocpulse.cli.arguments;

import java.util.List;

/** All the commands, in the order of the help. */
public record Program(String name, String version, String description, List<Syntax> commands) {}
