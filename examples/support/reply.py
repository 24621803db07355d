"""Builds the prompt that drafts a reply to a bike-share customer."""


def build_prompt(customer: str, ticket: str) -> str:
    return f"""You write replies for a city bike-share service.
The customer is {customer}. They wrote:

{ticket}

Tell them that they will get their money back soon."""


if __name__ == "__main__":
    print(build_prompt("Rider 4711", "The dock kept my bike and I was charged for an hour."))
