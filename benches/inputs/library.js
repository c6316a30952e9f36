// A lending library's books, for Rhino: objects, closures, sorting, regular expressions and JSON.
function Book(number) {
  this.title = `Volume ${(number * 7919) % 1000} of the ${["rise", "fall", "return"][number % 3]}`;
  this.year = 1900 + ((number * 31) % 120);
  this.loans = [];
}

Book.prototype.lend = function (reader, days) {
  this.loans.push({ reader: reader, days: days });
};

function report() {
  const books = [];
  for (let number = 0; number < 1500; number++) {
    books.push(new Book(number));
  }
  for (let loan = 0; loan < 6000; loan++) {
    books[(loan * loan) % books.length].lend(`reader${loan % 53}`, loan % 28);
  }
  const daysByReader = {};
  books.forEach((book) => {
    book.loans.forEach((loan) => {
      daysByReader[loan.reader] = (daysByReader[loan.reader] || 0) + loan.days;
    });
  });
  const titles = books
    .filter((book) => /[13579] of the r/.test(book.title))
    .sort((a, b) => a.year - b.year || (a.title < b.title ? -1 : 1))
    .map((book) => book.title.replace(/\s+/g, "-").toUpperCase());
  return JSON.stringify(JSON.parse(JSON.stringify({ daysByReader: daysByReader, titles: titles })));
}

report();
