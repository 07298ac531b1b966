mod combat;
mod payments;
mod plays;
mod prompts;
mod recorded;
mod refusals;
mod requests;
mod table;
