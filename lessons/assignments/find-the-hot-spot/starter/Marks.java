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
        int count = 0;
        for (int mark : marks) {
            if (mark > mean(marks)) count++;
        }
        return count;
    }

    /** How many different marks there are. */
    static int distinct(int[] marks) {
        int count = 0;
        for (int i = 0; i < marks.length; i++) {
            int first = 0;
            while (marks[first] != marks[i]) first++;
            if (first == i) count++;
        }
        return count;
    }
}
