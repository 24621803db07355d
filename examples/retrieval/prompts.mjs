export const SEARCH = "Name the general topic of the rider's question in one or two words. Leave out all names.";

export const ANSWER = "Answer the rider's question from the notes, in one short sentence.";

export const GREET = "Greet the rider warmly in one sentence, and offer to help with the stations.";

export const TRANSLATE = "Translate the reply into the language that is asked for. Keep every number as it is.";

export const SHORTEN = "Cut the reply down to a text message of at most 60 characters.";
