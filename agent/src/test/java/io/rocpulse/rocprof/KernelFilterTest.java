package io.rocpulse.rocprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelFilterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"Cijk_", "^void at::.*<4, ", "(gemm|fmha)_\\d+$", "MT[0-9]{2,3}x", "f\\(int\\)", "(a)?[^_]"})
    void takesWhatJavaAndCppReadAlike(String regex) {
        assertThat(KernelFilter.parse(regex).option()).isEqualTo("--kernel-include-regex=" + regex);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "(", "*gemm", "(?i)gemm", "(?<name>a)", "\\p{L}", "a++", "\\Qa", "[a&&b]", "^*", "é"})
    void refusesWhatCouldFailInsideTheWorkload(String regex) {
        assertThatIllegalArgumentException().isThrownBy(() -> KernelFilter.parse(regex));
    }
}
