package io.rocpulse.cli.arguments;

import io.rocpulse.cli.arguments.Option.Form;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads any command line with picocli, which also writes the help and explains mistakes. Use once. */
public final class FullParser {
    private final CommandLine root;

    /** The message is for the user, and may have several lines. */
    public static final class Mistake extends Exception {
        private Mistake(String message) {
            super(message);
        }
    }

    public FullParser(Program program) {
        root = new CommandLine(commandSpec(program.name(), program.description(), program));
        root.getCommandSpec().usageMessage().synopsisSubcommandLabel("COMMAND");
        for (Syntax syntax : program.commands()) {
            CommandSpec command = commandSpec(syntax.command(), syntax.description(), program);
            syntax.options().forEach(option -> add(option, command));
            root.addSubcommand(syntax.command(), command);
        }
        root.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    /** @return empty if the line asked for the help or the version, which has then been written */
    public Optional<Arguments> parse(List<String> words, PrintWriter out) throws Mistake {
        try {
            ParseResult parsed = root.setOut(out).parseArgs(words.toArray(String[]::new));
            if (CommandLine.printHelpIfRequested(parsed)) {
                return Optional.empty();
            }
            if (!parsed.hasSubcommand()) {
                throw new ParameterException(root, "Missing required subcommand");
            }
            return Optional.of(argumentsOf(parsed.subcommand()));
        } catch (ParameterException fault) {
            StringWriter suggestions = new StringWriter();
            UnmatchedArgumentException.printSuggestions(fault, new PrintWriter(suggestions));
            throw new Mistake(fault.getMessage() + "\n" + suggestions + "See '"
                    + fault.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        }
    }

    public String bashCompletion() {
        return AutoComplete.bash(root.getCommandName(), root);
    }

    private static CommandSpec commandSpec(String name, String description, Program program) {
        CommandSpec command = CommandSpec.create()
                .name(name)
                .version(program.name() + " " + program.version())
                .mixinStandardHelpOptions(true);
        command.usageMessage().description(description);
        return command;
    }

    private static void add(Option<?> option, CommandSpec command) {
        if (option.names().isEmpty()) {
            command.addPositional(PositionalParamSpec.builder()
                    .index("*")
                    .arity(option.form() == Form.OPERANDS ? "1..*" : "0..1")
                    .required(option.form() == Form.OPERANDS)
                    .paramLabel(option.label())
                    .type(List.class)
                    .auxiliaryTypes(option.type())
                    .description(option.description())
                    .build());
            command.usageMessage().showEndOfOptionsDelimiterInUsageHelp(option.form() == Form.PROGRAM);
            return;
        }
        OptionSpec.Builder named = OptionSpec.builder(option.names().toArray(String[]::new))
                .paramLabel(option.label())
                .description(option.description());
        if (option.form() == Form.FLAG || option.form() == Form.ONCE) {
            named.type(option.type());
        } else {
            named.type(List.class).auxiliaryTypes(option.type());
            named.splitRegex(option.form() == Form.COMMA_SEPARATED ? "," : "");
        }
        command.addOption(named.build());
    }

    private static Arguments argumentsOf(ParseResult command) {
        Map<String, List<Object>> values = new HashMap<>();
        for (ArgSpec matched : command.matchedArgs()) {
            Object value = matched.getValue();
            List<Object> given = value instanceof List<?> many ? List.copyOf(many) : List.of(value);
            // A flag may be written as --json=false.
            if (!given.isEmpty() && !given.equals(List.of(false))) {
                values.put(matched instanceof OptionSpec named ? named.longestName() : matched.paramLabel(), given);
            }
        }
        return new Arguments(command.commandSpec().name(), values);
    }
}
