/** Other banks than Main's: one that is too rich to refuse anything, and one that is nearly empty. */
public class Rush {
    static void day(int accounts, int each, int count, boolean audits) throws InterruptedException {
        Bank bank = new Bank(accounts, each);
        Teller[] tellers = new Teller[count];
        for (int i = 0; i < count; i++) tellers[i] = new Teller(bank, accounts, 100 + i);
        for (Teller it : tellers) it.start();
        for (Teller it : tellers) it.join();

        int faults = 0;
        for (int account = 0; account < accounts; account++) {
            int due = each;
            for (Teller it : tellers) due += it.moved[account];
            if (bank.balance(account) != due) faults++;
        }
        for (Teller it : tellers) {
            faults += it.overdrawn + (audits ? it.miscounts : 0);
            if (it.receipts != it.paid || it.paid == 0 || each > 20_000 && it.paid != 400) faults++;
        }
        if (bank.total() != accounts * each) faults++;
        System.out.println(faults);
    }

    public static void main(String[] args) throws InterruptedException {
        boolean audits = args[0].equals("audit");
        day(5, 50_000, 2, audits);
        day(2, 6, 4, audits);
    }
}
