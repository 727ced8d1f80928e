Ostrany has regained most of the national treasures stolen from its library in Halbrenn between 2028 and 2030.
The 14 missing works, uninsured and valued at 31 million crowns, included the country's oldest book, the Aldane Gospels, along with a sea atlas, royal charters, prayer books and poet Ilsa Verrin's prison notebooks.
There had been no break-in.
The library's own chief conservator had taken them under cover of repairs, leaving forgeries or blank paper behind, and passed them to a rare book dealer.
The theft went unnoticed until a researcher handled the false Gospels in March 2031.
A reward was offered, but the decisive clue was a single stolen page that surfaced at a foreign auction house.
Two months after the August arrests, police of two countries found 11 manuscripts in storage in neighboring Lessmark.
Some were warped or moldy and had their stamps scraped off.
An anonymous sender returned a twelfth during the trial.
Two books of hours were dismembered for sale, and only 61 of their 340 leaves have been located.
The dealer, Corinne Valdry, was jailed for 11 years; the conservator, Anton Greyle, who confessed, for six.
An official report condemned the library for trusting its employees blindly, prompting the director's resignation.
Electronic tags, palm scanners, bag searches and regular inventories were introduced, and Parliament tightened the rules for manuscript sales.
The Gospels went back on show, behind protective glass, in September 2032.
