mod combat;
mod payments;
mod plays;
mod prompts;
mod refusals;
mod requests;
mod table;
