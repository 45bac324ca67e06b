/** A small read-only HTTP server that no client can exhaust. */
@NullMarked
package io.rocpulse.http;

import org.jspecify.annotations.NullMarked;
