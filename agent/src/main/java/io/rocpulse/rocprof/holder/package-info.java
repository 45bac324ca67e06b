/** The program around which rocprofv3 samples a whole GPU. */
@NullMarked
package io.rocpulse.rocprof.holder;

import org.jspecify.annotations.NullMarked;
