/** Reads HOCON, the environment and --set into validated records. */
@NullMarked
package io.rocpulse.settings;

import org.jspecify.annotations.NullMarked;
