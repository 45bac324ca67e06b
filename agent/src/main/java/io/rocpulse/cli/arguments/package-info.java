/** What each command accepts, declared once: for parsing, the help, the manual and the shell's completion. */
@NullMarked
package io.rocpulse.cli.arguments;

import org.jspecify.annotations.NullMarked;
