/** Logging that a repeating fault cannot flood. */
@NullMarked
package io.rocpulse.log;

import org.jspecify.annotations.NullMarked;
