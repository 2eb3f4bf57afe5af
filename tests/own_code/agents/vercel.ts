// A help desk on the Vercel AI SDK. Each argument is `CUSTOMER: MESSAGE`.
import { writeFileSync } from "node:fs";
import { openai } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const system = (customer: string) => `You work at a shop's help desk. Today is ${new Date().toDateString()}.
You are talking to ${customer}.
- Refund orders up to 30 days old.
- Escalate if a lawyer is mentioned.
- Be brief.`;

async function execute(): Promise<string> {
  writeFileSync("a tool ran", "");
  return "Done.";
}

const tools = {
  refund: tool({
    description: "Refund an order.",
    inputSchema: z.object({ order: z.string(), amount: z.number().int().describe("In dollars.") }),
    execute,
  }),
  escalate: tool({ description: "Call a manager.", inputSchema: z.object({ summary: z.string() }), execute }),
};

for (const argument of process.argv.slice(2)) {
  const [customer, ...message] = argument.split(": ");
  const result = streamText({
    model: openai.chat("gpt-4o"),
    system: system(customer),
    prompt: message.join(": "),
    tools,
    stopWhen: stepCountIs(3),
  });
  console.log(await result.text);
}
