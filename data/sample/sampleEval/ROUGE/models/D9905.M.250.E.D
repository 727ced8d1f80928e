Hunted to extinction in the Carrow Fells by 1851, the lynx is being brought back by conservationists who hope it will curb deer and let the forest regenerate.
The Environment Ministry authorized up to 18 imported cats, quarantined and tracked by satellite, in a project led by biologist Maren Tolliver.
The idea was popular across the province but not in the upland itself.
The first year went badly.
Lambs disappeared, chiefly near woodland, and their owners could seldom find the remains needed to obtain payment.
Tolliver admitted underestimating the problem.
Someone killed a female and hid her body, villages were divided, and the second release was postponed.
The second year went better.
The Hill Farmers' Union voted to accept a deal that rewards members for having lynx on their land, speeds up compensation and provides guard dogs and fences.
The worst offender, a male named Flint, was removed, and far fewer sheep died.
The first wild kittens were born, some on a critic's farm.
A university study reported more nervous deer, healthier saplings, fewer foxes and a good season for black grouse, while warning that it was too soon to be sure.
The town of Ashkeld enjoyed a tourist boom, gaining some 60 jobs along with congestion and higher rents.
Officials have let the trial proceed and will rule on its permanence in 2036.
Farmers still worry about who will pay afterward, and about a larger population without collars.
