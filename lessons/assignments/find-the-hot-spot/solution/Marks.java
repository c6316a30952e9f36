/** Every mark is from 0 to 100. */
class Marks {
    /** The middle mark, or the higher of two. */
    static int median(int[] marks) {
        int[] counts = new int[101];
        for (int mark : marks) counts[mark]++;
        int seen = 0;
        for (int mark = 0; ; mark++) {
            seen += counts[mark];
            if (seen > marks.length / 2) return mark;
        }
    }

    /** Rounded down. */
    static int mean(int[] marks) {
        int sum = 0;
        for (int mark : marks) sum += mark;
        return sum / marks.length;
    }

    /** How many marks are above the mean. */
    static int aboveMean(int[] marks) {
        int mean = mean(marks);
        int count = 0;
        for (int mark : marks) {
            if (mark > mean) count++;
        }
        return count;
    }

    /** How many different marks there are. */
    static int distinct(int[] marks) {
        boolean[] seen = new boolean[101];
        int count = 0;
        for (int mark : marks) {
            if (!seen[mark]) count++;
            seen[mark] = true;
        }
        return count;
    }
}
