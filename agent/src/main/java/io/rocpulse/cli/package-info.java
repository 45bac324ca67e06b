/** The commands, and all wiring. */
@NullMarked
package io.rocpulse.cli;

import org.jspecify.annotations.NullMarked;
