import static org.hamcrest.CoreMatchers.is;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.Assert.assertEquals;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NoSuchElementException;
import org.junit.Before;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class StackTest {
    @Rule public TemporaryFolder folder = new TemporaryFolder();

    private Deque<String> stack;

    @Before
    public void start() {
        stack = new ArrayDeque<>();
    }

    @Test(timeout = 60_000)
    public void popsWhatWasPushed() {
        stack.push("a");
        assertThat(stack.pop(), is("a"));
    }

    @Test(expected = NoSuchElementException.class)
    public void refusesToPopNothing() {
        stack.pop();
    }

    @Test
    public void hasAFolderOfItsOwn() throws Exception {
        assertEquals(0, folder.newFile("empty").length());
    }

    @Test
    public void failsOnPurpose() {
        assertEquals("siphon", "syphon");
    }

    @Ignore
    @Test
    public void isLeftOut() {}
}
