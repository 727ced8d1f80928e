The main obstacle to restoring lynx to the Carrow Fells has been the hostility of hill farmers, who keep 70,000 sheep there and were already struggling economically.
Their union fought the project for three years before the first release in 2031.
Losses proved far higher than the dozen a year that biologists had predicted.
The original scheme paid 200 crowns a sheep, but only if a veterinarian saw the carcass within two days, so most claims failed.
Anger culminated in the unsolved shooting of a lynx that had never harmed livestock, followed by vandalism and threats.
Mediator Josune Arkwell brokered a settlement designed to make the predators worth having.
Farms in lynx territory get 3,000 crowns yearly and a bonus for kittens, while kills bring 320 crowns within two weeks.
Shepherds receive dogs, fencing and text warnings, and habitual sheep killers are taken away.
A hotel levy helps cover the cost.
Attacks dropped by more than half the following year and almost ceased on protected farms.
Still, two-thirds of sheep farmers remain opposed, saying that losses are undercounted and will grow with the population.
Others have gained more.
Inns and guides are prospering from a one-third rise in overnight visitors, though little of the income reaches remote farms.
Early research suggests that trees and rare grouse are benefiting from warier deer and fewer foxes.
The lynx have bred and number 13, and six more are to be released.
