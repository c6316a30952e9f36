/** This file is locked. */
class Teller extends Thread {
    final Bank bank;
    /** What its transfers did to each account. */
    final int[] moved;
    int dice, paid, receipts, overdrawn, miscounts;
    final int total;

    Teller(Bank bank, int accounts, int dice) {
        this.bank = bank;
        this.dice = dice;
        moved = new int[accounts];
        total = bank.total();
    }

    int roll(int sides) {
        dice = dice * 1103515245 + 12345;
        return (dice >>> 16) % sides;
    }

    public void run() {
        Runnable receipt = new Runnable() {
            public void run() { receipts++; }
        };
        for (int i = 0; i < 400; i++) {
            int from = roll(moved.length);
            int to = roll(moved.length);
            int sum = 1 + roll(9);
            if (bank.transfer(
                    from, to, sum, receipt)) {
                moved[from] -= sum;
                moved[to] += sum;
                paid++;
            }
            if (bank.balance(from) < 0) overdrawn++;
            if (bank.total() != total) miscounts++;
        }
    }
}
