/** Certificates, keys and secrets, read from files that may be replaced at any time. */
@NullMarked
package io.rocpulse.credentials;

import org.jspecify.annotations.NullMarked;
