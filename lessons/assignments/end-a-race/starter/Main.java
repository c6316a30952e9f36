/** This file is locked. */
public class Main {
    static void say(String what, Object value) {
        System.out.print(what);
        System.out.println(value);
    }

    static Teller[] day(Bank bank, int count)
            throws InterruptedException {
        Teller[] tellers = new Teller[count];
        for (int i = 0; i < count; i++) {
            tellers[i] = new Teller(bank, 3, i);
        }
        for (Teller it : tellers) it.start();
        for (Teller it : tellers) it.join();
        return tellers;
    }

    static void books(Bank bank, Teller[] tellers) {
        int wrong = 0, overdrawn = 0;
        for (int i = 0; i < 3; i++) {
            int due = 10;
            for (Teller it : tellers) {
                due += it.moved[i];
            }
            if (bank.balance(i) != due) wrong++;
        }
        for (Teller it : tellers) {
            overdrawn += it.overdrawn;
        }
        say("wrong balances: ", wrong);
        say("overdrafts: ", overdrawn);
    }

    static void audit(Teller[] tellers) {
        int wrong = 0;
        for (Teller it : tellers) {
            wrong += it.miscounts;
        }
        say("wrong totals: ", wrong);
    }

    /** A slow receipt must hold nobody up. */
    static void receipt(Bank bank) {
        Thread other = new Thread(
            () -> bank.transfer(1, 0, 1, () -> {}));
        bank.transfer(0, 1, 1, () -> {
            other.start();
            try {
                other.join(50);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            say("held up: ", other.isAlive());
        });
    }

    public static void main(String[] args)
            throws InterruptedException {
        for (String part : args) {
            Bank bank = new Bank(3, 10);
            switch (part) {
                case "alone" -> {
                    Teller only = day(bank, 1)[0];
                    say("paid: ", only.paid);
                    say("receipts: ", only.receipts);
                    say("total: ", bank.total());
                }
                case "books" ->
                    books(bank, day(bank, 3));
                case "audit" -> audit(day(bank, 3));
                default -> receipt(bank);
            }
        }
    }
}
