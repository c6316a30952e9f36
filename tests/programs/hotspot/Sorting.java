// Quicksort, whose helpers have loops.
public class Sorting {
    static void swap(int[] a, int i, int j) { int t = a[i]; a[i] = a[j]; a[j] = t; }
    static int partition(int[] a, int low, int high) {
        int at = low;
        for (int i = low; i < high; i++) if (a[i] < a[high]) swap(a, i, at++);
        swap(a, at, high);
        return at;
    }
    static void sort(int[] a, int low, int high) {
        if (low >= high) return;
        int at = partition(a, low, high);
        sort(a, low, at - 1);
        sort(a, at + 1, high);
    }

    public static void main(String[] args) {
        int[] data = new int[20_000];
        for (int i = 0, x = 1; i < data.length; i++) data[i] = (x = x * 1103515245 + 12345) >>> 8;
        sort(data, 0, data.length - 1);
        System.out.println(data[100]);
    }
}
