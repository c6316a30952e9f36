import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueTest {
    final Deque<Integer> queue = new ArrayDeque<>();

    @BeforeEach
    void fill() {
        queue.addAll(List.of(1, 2));
    }

    @Test
    @DisplayName("the first in is the first out")
    void order() {
        assertAll(() -> assertEquals(1, queue.remove()), () -> assertEquals(2, queue.remove()));
        assertThrows(NoSuchElementException.class, queue::remove);
    }

    @Test
    void failsOnPurpose() {
        assertIterableEquals(List.of(2, 1), queue);
    }

    @Test
    void isAborted() {
        assumeTrue(queue.isEmpty(), "it is not empty");
    }

    @Disabled("not today")
    @Test
    void isSkipped() {}

    @ParameterizedTest
    @CsvSource({"1, true", "3, false"})
    void contains(int element, boolean expected) {
        assertEquals(expected, queue.contains(element));
    }

    @TestFactory
    Stream<DynamicTest> eachIsPositive() {
        return queue.stream().map(it -> DynamicTest.dynamicTest("element " + it, () -> assertTrue(it > 0)));
    }

    @Nested
    class Saved {
        @Test
        @Timeout(600)
        void isReadBack(@TempDir Path folder) throws Exception {
            Path file = Files.writeString(folder.resolve("queue"), queue.toString());
            assertEquals("[1, 2]", assertTimeoutPreemptively(Duration.ofMinutes(10), () -> Files.readString(file)));
        }
    }
}
