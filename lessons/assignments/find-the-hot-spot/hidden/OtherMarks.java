import java.util.Arrays;

/** Tries several arrays in one run, some of one length, and one again after it has changed. */
public class OtherMarks {
    static void report(int... marks) {
        int[] results = {Marks.mean(marks), Marks.median(marks), Marks.aboveMean(marks), Marks.distinct(marks)};
        System.out.println(Arrays.toString(results) + Arrays.toString(marks));
    }

    public static void main(String[] args) {
        report(100);
        report(0, 100, 0, 64);
        report(7, 7, 7, 7);
        int[] marks = new int[{{count}}];
        for (int spread : new int[] {90, 31}) {
            Arrays.setAll(marks, i -> (i * i + {{start}}) % spread);
            report(marks);
        }
    }
}
