/** Accounts are numbered from 0. */
class Bank {
    private final int[] balances;

    Bank(int accounts, int each) {
        balances = new int[accounts];
        java.util.Arrays.fill(balances, each);
    }

    /** Refuses if there is too little money. */
    boolean transfer(int from, int to, int amount,
            Runnable receipt) {
        if (balances[from] < amount) return false;
        synchronized (this) {
            balances[from] -= amount;
            balances[to] += amount;
        }
        receipt.run();
        return true;
    }

    synchronized int balance(int account) {
        return balances[account];
    }

    synchronized int total() {
        int sum = 0;
        for (int each : balances) sum += each;
        return sum;
    }
}
