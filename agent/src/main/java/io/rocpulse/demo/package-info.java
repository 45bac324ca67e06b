/** The simulated node of {@code --demo}, fed through the same seams as the real sources. */
@NullMarked
package io.rocpulse.demo;

import org.jspecify.annotations.NullMarked;
