/** Reports on made-up marks. This file is locked. */
public class Main {
    public static void main(String[] args) {
        int[] marks = new int[{{count}}];
        int state = {{start}};
        for (int i = 0; i < marks.length; i++) {
            state = state * 1103515245 + 12345;
            marks[i] = (state >>> 16) % 101;
        }
        System.out.println(Marks.mean(marks));
        System.out.println(Marks.median(marks));
        System.out.println(Marks.aboveMean(marks));
        System.out.println(Marks.distinct(marks));
    }
}
