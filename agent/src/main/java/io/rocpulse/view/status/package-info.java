/** The status page. */
@NullMarked
package io.rocpulse.view.status;

import org.jspecify.annotations.NullMarked;
