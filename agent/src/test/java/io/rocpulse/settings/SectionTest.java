package io.rocpulse.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SectionTest {
    @ParameterizedTest
    @ValueSource(strings = {"[a,b]", "a, b", "[\"a\", \"b\"]", " [ a , b, ] "})
    void listsMayBeTypedInAnyUsualWay(String typed) {
        assertThat(typed(typed).texts("key")).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.b=1,c=x=y", "{a.b=1, c=\"x=y\"}", "{\"a.b\"=1, c=\"x=y\"}"})
    void dotsStayInFreeKeys(String typed) {
        assertThat(typed(typed).textsByName("key")).isEqualTo(Map.of("a.b", "1", "c", "x=y"));
    }

    @Test
    void numbersAreCheckedNotCutOff() {
        assertThat(typed("3").integer("key", 1, 5)).isEqualTo(3);
        assertThatThrownBy(() -> typed("2.5").integer("key", 1, 5))
                .hasMessage("--set: key must be a whole number, not 2.5");
        assertThatThrownBy(() -> typed("NaN").number("key", 0, 1))
                .hasMessage("--set: key must be from 0 to 1, not NaN");
    }

    @Test
    void onlyADurationOfZeroNeedsNoUnit() {
        Duration most = Duration.ofHours(1);

        assertThat(typed("0").duration("key", Duration.ZERO, most)).isZero();
        assertThatThrownBy(() -> typed("60").duration("key", Duration.ZERO, most))
                .hasMessage("--set: key needs a unit, such as 60s or 60ms");
    }

    @Test
    void aWrongChoiceListsTheRightOnes() {
        assertThatThrownBy(() -> typed("three").choice("key", Map.of("one", 1, "two", 2)))
                .hasMessage("--set: key must be one of one, two, not three");
    }

    private static Section typed(String value) {
        return new Section(Layers.assignments(List.of("key=" + value), "--set"), "", new HashSet<>());
    }
}
