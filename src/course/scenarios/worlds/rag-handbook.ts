import type { Page } from "./collection.ts";

/** Each page closes with its conclusion, which is what a simulated researcher takes from it. */
export function conclusionsIn(text: string): string[] {
  return [...new Set([...text.matchAll(/In short: (.*?\.)$/gm)].map(([, conclusion = ""]) => conclusion))];
}

export const RAG_HANDBOOK: Page[] = [
  {
    id: "guides/rag-metrics",
    title: "RAG evaluation metrics: where to start",
    text: `A RAG system can be wrong in two places. The retriever may fetch the wrong passages, or the generator may write something that the right passages do not support. One overall score hides which of them happened, and the two have different cures: nobody mends a bad index by rewording a prompt.

So score the halves apart. For the generator, ask whether the answer keeps to its sources and whether it answers the question. For the retriever, ask whether the passages that were needed arrived at all. Three numbers cover this, and a fourth rarely changes a decision.

Word-overlap scores such as BLEU and ROUGE do badly here. "The plan renews monthly" and "The plan never renews monthly" share almost every word, while two correct answers may share none.

Whatever you choose, read twenty failures by hand before you trust a chart. A metric is a guess about what a reader would mind, and reading is how the guess gets checked. Keep those twenty: they are the start of a test set.

In short: Score the retriever and the generator separately.`,
  },
  {
    id: "metrics/faithfulness",
    title: "Faithfulness, a metric for evaluating RAG answers",
    text: `Faithfulness is the share of an answer's claims that the retrieved passages support. Split the answer into single claims, check each against the passages, and divide. An answer with four claims, one of them from nowhere, scores 0.75.

It needs no reference answer, so it can run on live traffic. That makes it the cheapest early warning of invention that there is.

It does not measure truth. If the passage is last year's price list, an answer that quotes it is perfectly faithful and wrong. It also rewards silence: "I don't know" makes no claims and so breaks none. A team that tunes for faithfulness alone ends up with a system that declines to answer, and a dashboard that looks better every week.

Watch the low tail and not the mean. A mean of 0.95 can be one answer in twenty made up from end to end, and that is the answer that a customer will post a picture of.

In short: Use faithfulness to catch claims that no source supports.`,
  },
  {
    id: "metrics/answer-relevance",
    title: "Answer relevance, a metric for evaluating RAG answers",
    text: `Answer relevance asks whether the reply deals with the question that was put. Someone asks how to cancel, and gets three accurate paragraphs on how to upgrade: every claim is supported, and the reply is useless.

One way to score it works backwards. Show a model only the answer, have it write the questions that this would answer, and compare those with the real one. Evasive and padded replies lead to questions that drift. A simpler way is to have a model grade the pair against a short rubric. Either is good enough to compare two versions of a system, and neither gives a figure that means much alone.

It is the counterweight to scores that reward saying little. Count "I don't know" as irrelevant where the passages held the answer, and as right where they did not, or you will teach the system to bluff.

In short: Use answer relevance to catch replies that dodge the question.`,
  },
  {
    id: "retrieval/context-recall",
    title: "Context precision and recall",
    text: `Context recall is the share of the facts needed for an answer that appear in the retrieved passages. It is the ceiling on everything after it, since a generator cannot quote what it was never shown. Measuring it takes a reference: for each test question, someone must write down which facts are needed.

Context precision is the share of retrieved passages that were of any use. Low precision costs tokens and can distract the generator, but it seldom makes a right answer impossible.

The two pull against each other. Fetching twenty passages in place of five raises recall and lowers precision. Mend recall first, then win precision back with a reranker.

When recall is low, look at which questions fail. Misses on part numbers and error codes point to a need for keyword search beside embeddings. Misses on questions with two parts point to a need for two searches.

In short: Use context recall to see whether the retriever found what was needed.`,
  },
  {
    id: "guides/test-sets",
    title: "Building a test set",
    text: `Take questions from real users. Questions that a model writes from a passage borrow that passage's words, so any retriever finds them, and the scores flatter.

A hundred questions will show a large change. They will not show a small one: at a pass rate of 80%, a hundred questions leave about eight points of doubt either way. Compare two versions on the same questions, and look at those whose result flipped.

Include questions that the documents cannot answer, and keep some questions aside that nobody tunes on. A set that has guided fifty changes measures how well you remember it.

In short: Test on real questions, and keep some aside.`,
  },
  {
    id: "chunking/size",
    title: "Choosing a chunk size",
    text: `A chunk is both the thing that is matched and the thing that is read, and the two jobs want different sizes. Small chunks match sharply but arrive without their surroundings. Large chunks carry their surroundings, and their embeddings blur several subjects into one.

Cut where the author did. Headings and paragraphs already mark where a subject ends, which a fixed count of characters does not. Put the page's title and the heading at the top of each chunk, so that "it must be renewed yearly" still says what "it" is.

A few hundred tokens is a fair start for manuals. Then try half and double that on your own questions.

In short: Split at headings, into chunks of a few hundred tokens.`,
  },
  {
    id: "chunking/overlap",
    title: "Chunk overlap",
    text: `Overlap repeats the end of one chunk at the start of the next, so that a sentence on the boundary is whole in at least one of them. It is insurance against careless cuts, and the better the cuts, the less of it is needed.

It has a price. Overlapping neighbours look alike, so they are retrieved together and take two of five places to say one thing. At half overlap the index doubles in size.

Merge neighbours that come back together before the generator sees them.

In short: Keep overlap to a sentence or two.`,
  },
  {
    id: "chunking/tables",
    title: "Tables and code",
    text: `Half a table is worse than none. Rows that are parted from their header are bare numbers, and a generator will confidently read them under the wrong column.

Keep a short table in one piece. Cut a long one between rows, and repeat the header in every piece. Cut code between functions, and keep the file's path with each.

Numbers embed poorly, so index one sentence that says what the table shows, and return the table itself when that sentence matches.

In short: Keep each table with its header.`,
  },
];
