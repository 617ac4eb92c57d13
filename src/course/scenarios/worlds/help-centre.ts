import type { Page } from "./collection.ts";

/** Six pages that each send the reader on to the next, and the last back to the first. */
export const RING: Page[] = [
  {
    id: "help/closing",
    title: "Closing your account",
    text: "We are sorry to see you go. An account can be closed once it has no active subscription.\n\nFirst see help/subscriptions.",
  },
  {
    id: "help/subscriptions",
    title: "Ending a subscription",
    text: "A subscription ends at the close of its billing period, provided that no invoice is open.\n\nFirst see help/invoices.",
  },
  {
    id: "help/invoices",
    title: "Open invoices",
    text: "An invoice stays open while a card is on file, in case further charges arise.\n\nFirst see help/cards.",
  },
  {
    id: "help/cards",
    title: "Removing a card",
    text: "For your protection, the last card on an account can be removed only by a former owner.\n\nFirst see help/owners.",
  },
  {
    id: "help/owners",
    title: "Giving up ownership",
    text: "A sole owner may step down after the workspace has been archived.\n\nFirst see help/archiving.",
  },
  {
    id: "help/archiving",
    title: "Archiving a workspace",
    text: "There is nothing to do: a workspace is archived for you when its account is closed.\n\nFirst see help/closing.",
  },
];

export const HELP_CENTRE: Page[] = [
  ...RING,
  {
    id: "legal/erasure",
    title: "Your right to erasure",
    text: "You may have your account closed and its data erased at any time, whatever its billing state. Send form E-17 to the privacy desk, which must act within thirty days.",
  },
  {
    id: "help/returns",
    title: "Sending goods back",
    text: "Unused goods can be sent back within 45 days of delivery. We pay the postage, and the money reaches you within a week.",
  },
];
