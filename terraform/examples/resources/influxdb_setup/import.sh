# A setup cannot be imported. Give the provider a token, and import the organization, the bucket and the user.
